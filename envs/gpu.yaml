# Used with --software-deployment-method conda and `device: cuda`, from a checkout.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
