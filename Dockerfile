FROM python:3.11-slim
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 AGL_DATA_DIR=/data

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src \
    && useradd --system --create-home agl \
    && install --directory --owner agl /data

USER agl
WORKDIR /data
EXPOSE 8000
CMD ["agl", "serve", "--host", "0.0.0.0"]
