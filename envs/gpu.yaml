# Like cpu.yaml, for `device: cuda`, with faiss-gpu in place of faiss-cpu.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - faiss-gpu
  - pip
  - pip:
      - bm25s>=0.3
      - filelock
      - gensim>=4.4
      - huggingface-hub
      - ir-datasets>=0.6.3
      - ir-measures>=0.4.3
      - jinja2
      - matplotlib>=3.10
      - numpy>=2.1
      - pandas>=2.3
      - pyarrow>=21
      - pydantic>=2.10
      - pystemmer
      - pyyaml
      - scikit-posthocs>=0.12
      - scipy>=1.15
      - sentence-transformers>=6.3,<7
      - statsmodels>=0.14
      - tabulate
      - torch>=2.9,<2.14
      - tqdm
      - transformers>=5,<6
