import pytest

import sampler


@pytest.mark.parametrize(
    ("bio", "on_mastodon", "on_bluesky"),
    [
        ("#हिन्दी #हिमालय", ["हिन्दी", "हिमालय"], None),
        ("\uff03日本語 #ไม้", ["日本語", "ไม้"], None),
        ("#1 fan #2024! #3d", ["3d"], None),
        ("#Caf\u00e9, #cafe\u0301.", ["caf\u00e9"], None),
        ("x.test/#top C#7 #\ufe0f\u20e3 # a", [], None),
        ("#col·legi #a_b", ["col·legi", "a_b"], None),
        ("#sci-fi #🐦", ["sci"], ["sci-fi", "🐦"]),
    ],
)
def test_hashtags(mastodon, bluesky, tmp_path, bio, on_mastodon, on_bluesky):
    mastodon.account = lambda i, usual=mastodon.account: usual(i) | {"note": f"<p>{bio}</p>"}
    bluesky.profile = lambda i, usual=bluesky.profile: usual(i) | {"description": bio}
    for server, tags in ((mastodon, on_mastodon), (bluesky, on_bluesky or on_mastodon)):
        out = tmp_path / type(server).__name__
        sample = sampler.crawl(server.source(), server.start, out, 1, "snowball").sample
        assert list(sample.to_frame()["hashtags"].iloc[0]) == tags
