motion: sine-xyz
