apiVersion: v2
name: bundle-generator
description: Turns what the npukit chart renders into an OLM bundle. Only scripts/render-bundle uses it.
version: 0.0.0
