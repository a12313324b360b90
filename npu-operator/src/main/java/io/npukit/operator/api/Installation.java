package io.npukit.operator.api;

/**
 * Where and as what the operator runs.
 *
 * @param image npukit's own, before the registry mapping
 * @param deployment the operator's Deployment, which owns what no resource does; empty outside a
 *     cluster
 */
public record Installation(String namespace, String image, String deployment) {}
