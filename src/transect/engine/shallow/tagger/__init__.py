"""Part-of-speech tagging, with a hidden Markov model or a perceptron."""
