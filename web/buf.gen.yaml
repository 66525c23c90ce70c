# The API's JSON types, for tsc alone. They are made afresh for each check, so they cannot drift from the protos.
version: v2
clean: true
inputs:
  - directory: ../proto
plugins:
  - local: protoc-gen-es
    out: generated
    opt: [target=dts, json_types=true, import_extension=js]
