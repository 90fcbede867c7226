# What ./dev docs builds. hooks.py takes the contents from index.md, and adds the reference.
site_name: AnyFFT
docs_dir: ..
site_dir: ../../build/manual
exclude_docs: /site/
hooks: [hooks.py]
use_directory_urls: false # So that it can be read with no server.
strict: true
validation:
  anchors: warn
  omitted_files: warn
theme:
  name: readthedocs
  highlightjs: false # Which would be fetched from the network.
markdown_extensions:
  - codehilite: { guess_lang: false, noclasses: true }
  - def_list
extra_css: [manual.css]
