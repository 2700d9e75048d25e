# The notebooks in JupyterLab, for Docker and for Binder. See docs/launch.md.
ARG GO_IMAGE=docker.io/library/golang:1.26.8-bookworm
ARG MICROMAMBA_IMAGE=docker.io/mambaorg/micromamba:2.9.0

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${GO_IMAGE}
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba

# Binder passes these two, and expects the repository in that user's home.
ARG NB_USER=jovyan
ARG NB_UID=1000
RUN useradd --create-home --no-log-init --shell /bin/bash --uid "${NB_UID}" "${NB_USER}"

# Go's caches stay out of the home folder, where ./... would take them for source.
ENV USER=${NB_USER} HOME=/home/${NB_USER} LANG=C.UTF-8 GOPATH=/go GOCACHE=/go/cache CGO_ENABLED=0
ENV PATH=${HOME}/.tools/bin:${HOME}/.tools/jupyter/bin:${PATH} JUPYTER_DATA_DIR=${HOME}/.tools/data
COPY --chown=${NB_USER}:${NB_USER} . ${HOME}
WORKDIR ${HOME}
USER ${NB_USER}

# Running the notebooks leaves all that they import compiled. Go drops cache
# entries that look five days old, as an image's soon would, so date them ahead.
RUN MAMBA_ROOT_PREFIX=/tmp/mamba make setup \
    && rm -rf /tmp/mamba "${HOME}/.cache" \
    && go clean -cache \
    && go build ./... \
    && make test-notebooks \
    && find "${GOCACHE}" -mindepth 1 -exec touch --date=2100-01-01 {} +

EXPOSE 8888
CMD ["jupyter", "lab", "--ip=0.0.0.0", "--no-browser", "--LabApp.default_url=/lab/tree/notebooks"]
