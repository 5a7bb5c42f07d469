# For --software-deployment-method conda. The workflow sets PDQPP_SOURCE to where its own copy of
# pdqpp was installed from. To create the environment by hand, set it to a checkout.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - ${PDQPP_SOURCE}
