# The full image has a compiler, which phevaluator needs on ARM, where it ships no wheel.
FROM python:3.11-bookworm AS build
ENV PIP_NO_CACHE_DIR=1
COPY requirements.txt /src/
RUN python -m venv /opt/agl && /opt/agl/bin/pip install --requirement /src/requirements.txt
COPY . /src
RUN /opt/agl/bin/pip install --no-deps /src
RUN AGL_ENCODER_DIR=/opt/agl/encoder /opt/agl/bin/agl text download

FROM python:3.11-slim-bookworm
ENV PATH=/opt/agl/bin:$PATH PYTHONUNBUFFERED=1 AGL_DATA_DIR=/data AGL_ENCODER_DIR=/opt/agl/encoder
RUN useradd --system --create-home agl && install --directory --owner agl --mode 700 /data
COPY --from=build /opt/agl /opt/agl

USER agl
WORKDIR /data
EXPOSE 8000
CMD ["agl", "serve", "--host", "0.0.0.0"]
