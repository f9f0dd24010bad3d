# Reads its settings and files from /etc/provibr. See docs/guides/deploy.md.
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
      # The folder: a file that is mounted alone stays the old one when an editor replaces it.
      - /etc/provibr:/etc/provibr:ro
      # The workbook is written here. In a tmpfs, it would count as memory.
      - /tmp

  web:
    <<: *service
    build: { context: .., dockerfile: deploy/Dockerfile, target: web }
    env_file: /etc/provibr/web.env
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - exports:/var/lib/provibr/exports:ro

volumes:
  exports:
