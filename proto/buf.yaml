version: v2
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
    - COMMENT_FIELD
    - COMMENT_ONEOF
    - COMMENT_ENUM
breaking:
  use:
    - FILE
