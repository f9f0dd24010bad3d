# Reads its settings and files from /etc/provibr. See docs/deployment.md.
x-service: &service
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

services:
  worker:
    <<: *service
    build: { context: .., dockerfile: deploy/Dockerfile, target: worker }
    env_file: /etc/provibr/worker.env
    volumes:
      - exports:/var/lib/provibr/exports
      - /etc/provibr/catalog.toml:/etc/provibr/catalog.toml:ro
      - /etc/provibr/signing_key:/etc/provibr/signing_key:ro

  web:
    <<: *service
    build: { context: .., dockerfile: deploy/Dockerfile, target: web }
    env_file: /etc/provibr/web.env
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - exports:/var/lib/provibr/exports:ro

volumes:
  exports:
