"""Multi-head Latent Attention for one new token, straight from the cached latents."""
