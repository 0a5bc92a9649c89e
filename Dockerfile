# Any image with Python 3.11 or newer and its `venv`.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/scorekeeper \
    && /opt/scorekeeper/bin/pip install --quiet --no-cache-dir "/source[hosted]"

FROM ${BASE}
COPY --from=build /opt/scorekeeper /opt/scorekeeper
RUN mkdir -m 700 /data && chown 10001:10001 /data
ENV PATH=/opt/scorekeeper/bin:$PATH HOME=/data SCOREKEEPER_DATA_DIR=/data SCOREKEEPER_IN_CONTAINER=1
USER 10001:10001
VOLUME /data
EXPOSE 8010
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client, sys; app = http.client.HTTPConnection('127.0.0.1', 8010); app.request('GET', '/healthz'); sys.exit(app.getresponse().status != 200)"]
CMD ["scorekeeper", "serve", "--no-keep-awake"]
