motion: sine-y
