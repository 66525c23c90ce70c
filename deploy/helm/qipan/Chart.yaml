apiVersion: v2
name: qipan
description: A back end for board games in which players may not see everything
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [games, grpc, xiangqi]
annotations:
  artifacthub.io/license: MIT OR Apache-2.0
