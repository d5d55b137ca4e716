motion: wander
