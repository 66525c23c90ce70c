version: v2
clean: true
inputs:
  - directory: ../../proto
    paths: [../../proto/qipan/v1]
plugins:
  - local: protoc-gen-es
    out: generated
    opt: [target=ts, import_extension=js]
