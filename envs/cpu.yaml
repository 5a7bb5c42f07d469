# For --software-deployment-method conda. It holds the libraries of pyproject.toml and not pdqpp:
# jobs run the source that planned them, so an upgrade never leaves old code here.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - bm25s>=0.3
      - faiss-cpu>=1.13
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
