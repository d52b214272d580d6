# The published PfastreXML, scored with the A and B that the literature uses for Amazon-670K and Amazon-3M.
name: amazon
trials: 40
params:
  method: pfastrexml
validation_share: 0.05
evaluation_a: 0.6
evaluation_b: 2.6
