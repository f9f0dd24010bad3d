# From the checkout's root: docker build -f deploy/Dockerfile --target worker .   (or web)
FROM python:3.11-slim AS installed
COPY pyproject.toml constraints.txt README.md /src/
COPY provibr /src/provibr
COPY sql /src/sql
COPY templates /src/templates
RUN python -m venv /opt/provibr \
 && /opt/provibr/bin/pip install --no-cache-dir --constraint /src/constraints.txt "/src[s3]"

# A stage of its own, so that no layer of the worker's image holds the web code.
FROM installed AS without-web
RUN rm -r /opt/provibr/lib/python3*/site-packages/provibr/web

FROM python:3.11-slim AS runtime
# A new volume takes its owner and mode from this directory.
RUN install -d -o 10001 -g 10000 -m 0750 /var/lib/provibr/exports
ENV PATH=/opt/provibr/bin:$PATH PROVIBR_EXPORT_DIR=/var/lib/provibr/exports
ENTRYPOINT ["provibr"]

FROM runtime AS worker
COPY --from=without-web /opt/provibr /opt/provibr
USER 10001:10000
CMD ["worker"]

FROM runtime AS web
COPY --from=installed /opt/provibr /opt/provibr
USER 10002:10000
ENV PORT=8080
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:%s/healthz' % os.environ['PORT'])"]
CMD ["web", "--host", "0.0.0.0"]
