"""The site. Its source is the whole repository, so that links work here as they do in a browser."""

from sampler import __version__

project = html_title = "sampler"
release = __version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_external_toc",
]
external_toc_path = "docs/contents.yaml"
include_patterns = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "datasets/README.md", "docs/**"]
myst_heading_anchors = 3

default_role = "literal"
add_module_names = True
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
autodoc_default_options = {"members": True}
toc_object_entries_show_parents = "hide"
napoleon_use_ivar = True

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = False
