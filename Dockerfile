FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY templates templates
COPY static static
RUN python -m venv --without-pip /opt/sea-battle \
    && python -m pip --python /opt/sea-battle/bin/python install \
        --no-cache-dir --constraint constraints.txt ".[redis]"

FROM python:3.11-slim
COPY --from=build /opt/sea-battle /opt/sea-battle
RUN useradd --uid 10001 --no-create-home hop \
    && install --directory --owner hop --group hop /data
ENV PATH=/opt/sea-battle/bin:$PATH \
    SEA_BATTLE_STORE=sqlite:////data/games.sqlite3
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["sea-battle", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
