package io.npukit.operator.api;

/**
 * Where one node gets one package. Exactly one of the first three is set.
 *
 * @param image after the registry mapping. A fetch pod copies its package to {@link
 *     Names#INCOMING}.
 * @param sha256 of the package's file, in lower case
 */
public record Source(String hostPath, String url, String image, String sha256) {}
