"""Where each public dataset comes from, and how a copy is known to be right."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sampler.errors import unknown_name


@dataclass(frozen=True)
class RemoteFile:
    path: str  # under `data_dir` or the cache
    url: str
    sha256: str | None = None
    member: str | None = None  # its path inside the tar archive at `url`

    @property
    def origin(self) -> str:
        return f"{self.member} from {self.url}" if self.member else self.url


@dataclass(frozen=True)
class Dataset:
    """`family` names the module beside this one whose `read(*paths, **options)` loads it."""

    family: str
    files: tuple[RemoteFile, ...]
    counts: tuple[int, int] | None = None  # nodes and edges, for files that have no checksum
    options: Mapping[str, object] = field(default_factory=dict)


_SNAP = "https://snap.stanford.edu/data"
_GITHUB = "https://raw.githubusercontent.com"
_NSF = f"{_GITHUB}/Suhansanu/Attributed-Sampler/7e872e07f2c13bac5822dad3224cdc7da4b89afc/nsf_data"
_NSF_SHA256 = {
    "05020000": "49d6d19f498722cba11639b383bb30baa55f29dd5eaa916f0f158ee5dd68b3e5",
    "05050000": "b4b828a58782cec8a3598a2711e3b41bb605779399a38e11260f29e558a2f637",
    "07020000": "ca7eef34a2816e40d61d90dab71de5f8b49a0af71330d305fbcbb12fa1ecd3d0",
    "07030000": "da2de9642b2da14bb83fa180023d838fc53c40fb29aaef7f5ff9040f070b92a8",
    "11090000": "804a3437049f90f1482aabaa4775aaab90b0ecebe49f2cf8de939324067fe366",
}
_ROZEMBERCZKI = f"{_GITHUB}/benedekrozemberczki/datasets"
_TWITCH = f"{_ROZEMBERCZKI}/032d50167c8682c456cb498e0ecad6201fe14844/twitch"
_DEEZER = f"{_ROZEMBERCZKI}/b9870cfefbd762200c2269f4c8d61b2d4c86813a/deezer/HU"
_OPENFLIGHTS = f"{_GITHUB}/jpatokal/openflights/5a0360255a5a2ff2b9f1e9cb199716da68a8a33f/data"
_WIKISPEEDIA = "wikispeedia_paths-and-graph"
_NBER = "https://data.nber.org/patents"
_PATENT_CATEGORIES = ("chemical", "computers", "drugs", "electrical", "mechanical", "others")
_CORA = f"{_GITHUB}/shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz"
_CANE = f"{_GITHUB}/thunlp/CANE/a0e7e7802c3e0f9daf3c230ca6ba91e314f3a749/datasets/cora"
_COLA = f"{_GITHUB}/GRAND-Lab/CoLA/c2b5273fe6368509dfc558a485764003f5f18ca3/raw_dataset"
_MUSAE = f"{_GITHUB}/benedekrozemberczki/MUSAE/5f901232957b6c9985d750aac48cda39a4b24285/input"
_YANDEX = f"{_GITHUB}/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318"
_CUAI = f"{_GITHUB}/CUAI/Non-Homophily-Large-Scale/82f8f05c5c3ec16bd5b505cc7ad62ab5e09051e6"
_SHA256 = {
    "DE_edges.csv": "54feaf3e3e70a485fe07f8611e4d2677841b97f77b8358204bcf4a48cc884d86",
    "DE_target.csv": "2188f58a093bb9db363d3eaf7c3a52c2adc8ff6b23cbcb4f53875f87061c0321",
    "ENGB_edges.csv": "5ea4d7f7267454e9523577eb2a9b4dcb7a22dd660a548240f01b815d08e0e3cc",
    "ENGB_target.csv": "e9d51399878216d2dd662b0a152b602cccde7b5cbb8452cb91d9379f64114443",
    "FR_edges.csv": "9924263f7e8edaa7278dcbc37bd90c8712cb0ea1726d85e054a5588b7959f887",
    "FR_target.csv": "dd0a9e7ba565cbb95ae66003892709742bd08c26387656e3e235fc25205663b4",
    "PTBR_edges.csv": "b72d93a3c8a82883771a2f3822fce229885fa0d40367fb105c0535fb36c773b9",
    "PTBR_target.csv": "ecba7d1287e72ae7c3f42c922be475283288c0c67346245c72109690460444bd",
    "HU_edges.csv": "4f89a0cba9d89d25d4fe97403097731a0fc909e9fcf03c8b9d9c0ddeb5b4c6c1",
    "HU_genres.json": "194f2830de93939dc018c0a3c8c0f2a546b2ec584f1134cd2fbba19dbb74738c",
    "routes.dat": "bd373706238134f619c624c606dccc74c05c2582a977c489c81de501735f2390",
    "airports.dat": "9387cdb38df5bd664da823f8ccb69fdd9b33a1888f5b7cca09c34a3cd9ff59f9",
    "cora.npz": "068e22d90c3849b4057dfb05851741428992af058efcd4e7ebb4186f3d581de2",
    "data.txt": "0b3f7748134974d3d261365f625e532ea889edf27560b28cd24f6d1f9c71fbb9",
    "graph.txt": "b2202fda793a7ef9216aa55ce1b21f96985129ba009c5b49ec39a9f0abc18b23",
    "group.txt": "77b948c2a5fd7ff8e8cddeeaa06f0c8789fbde1edfc3795d2c8a98f6f0e2a502",
    "BlogCatalog.mat": "886e1d8dec043588247ef7188fe6459f2ba657b6b9211d73f255d28b42f06b0c",
    "facebook.json": "ea870537646a93642a0008d38aa9bfeff02018070ba97b1f3f469d9622626436",
    "facebook_edges.csv": "7c50d8f02a75cc0829577814a1fc14535164daa38d79c3612340c9e9cdbd4022",
    "facebook_target.csv": "7bd96eafea3c2ca40f44bfa9e73642194696c21e38c7b29ed409c32ad14075cd",
    "tolokers.npz": "dacf3ac94cec53d03cd2adb5255c08b33dee1656c33ca8164a464bd9450a1667",
    "Reed98.mat": "d12ec74dc8c6e237385975b976c3709555a83629a1260be693fb688e3446070e",
}


def _files(folder: str, url: str, *names: str) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(f"{folder}/{name}", f"{url}/{name}", _SHA256.get(name)) for name in names
    )


_FLIGHTS = _files("openflights", _OPENFLIGHTS, "routes.dat", "airports.dat")

CATALOGUE: dict[str, Dataset] = {
    "facebook": Dataset(
        "facebook",
        (RemoteFile("facebook/facebook.tar.gz", f"{_SNAP}/facebook.tar.gz"),),
        counts=(4_039, 88_234),
    ),
    **{
        f"nsf_{code}": Dataset(
            "nsf", (RemoteFile(f"nsf/nsf_org{code}.pk", f"{_NSF}/nsf_org{code}.pk", sha256),)
        )
        for code, sha256 in _NSF_SHA256.items()
    },
    **{
        f"twitch_{code.lower()}": Dataset(
            "twitch",
            _files("twitch", f"{_TWITCH}/{code}", f"{code}_edges.csv", f"{code}_target.csv"),
        )
        for code in ("DE", "ENGB", "FR", "PTBR")
    },
    "deezer_hu": Dataset("deezer", _files("deezer", _DEEZER, "HU_edges.csv", "HU_genres.json")),
    "openflights": Dataset("openflights", _FLIGHTS),
    "openflights_numeric": Dataset("openflights", _FLIGHTS, options={"numeric_only": True}),
    "wikispeedia": Dataset(
        "wikispeedia",
        tuple(
            RemoteFile(
                f"wikispeedia/{name}",
                f"{_SNAP}/wikispeedia/{_WIKISPEEDIA}.tar.gz",
                member=f"{_WIKISPEEDIA}/{name}",
            )
            for name in ("links.tsv", "articles.tsv", "categories.tsv")
        ),
        counts=(4_604, 106_537),
    ),
    "cora": Dataset("arrays", _files("cora", _CORA, "cora.npz")),
    "cora_abstracts": Dataset(
        "cora_abstracts", _files("cora_abstracts", _CANE, "graph.txt", "data.txt", "group.txt")
    ),
    "blogcatalog": Dataset(
        "arrays", _files("blogcatalog", f"{_COLA}/BlogCatalog", "BlogCatalog.mat")
    ),
    "facebook_pages": Dataset(
        "facebook_pages",
        _files("facebook_pages", f"{_MUSAE}/edges", "facebook_edges.csv")
        + _files("facebook_pages", f"{_MUSAE}/features", "facebook.json")
        + _files("facebook_pages", f"{_MUSAE}/target", "facebook_target.csv"),
    ),
    "tolokers": Dataset("arrays", _files("tolokers", f"{_YANDEX}/data", "tolokers.npz")),
    "reed98": Dataset(
        "arrays",
        _files("reed98", f"{_CUAI}/data/facebook100", "Reed98.mat"),
        options={"target": "gender"},
    ),
    **{
        f"patents_{name}": Dataset(
            "patents",
            _files("patents", _NBER, "acite75_99.zip", "apat63_99.zip"),
            options={"category": number},
        )
        for number, name in enumerate(_PATENT_CATEGORIES, start=1)
    },
    "pokec": Dataset(
        "pokec",
        _files("pokec", _SNAP, "soc-pokec-relationships.txt.gz", "soc-pokec-profiles.txt.gz"),
    ),
}


def look_up(name: str) -> Dataset:
    if name not in CATALOGUE:
        raise unknown_name("dataset", name, CATALOGUE)
    return CATALOGUE[name]
