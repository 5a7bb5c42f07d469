# Like cpu.yaml, for `device: cuda`. gpu.post-deploy.sh then swaps faiss-cpu for faiss-gpu.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - ${PDQPP_SOURCE}
