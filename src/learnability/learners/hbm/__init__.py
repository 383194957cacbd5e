"""The hierarchical Bayesian model of Kemp, Perfors and Tenenbaum (2007).

alpha    ~ Exponential(rate)              how alike the verbs are
beta     ~ Dirichlet(c, ..., c)           how common each structure is
theta_i  ~ Dirichlet(alpha * beta)        verb i's own preferences
counts_i ~ Multinomial(theta_i)           its grammatical sentences
"""
