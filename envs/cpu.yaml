# Used with --software-deployment-method conda, from a checkout.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
