package io.npukit.operator.api;

/**
 * One entry in a list of packages. A node takes the first that fits it.
 *
 * <p>The first four fields say which nodes it fits; an empty one fits all. At most one of the next
 * three says where the package is, and may have the placeholders {@code {version}}, {@code {chip}},
 * {@code {arch}}, {@code {kernel}} and {@code {os}}.
 */
public record PackageChoice(
    String chip,
    String arch,
    String kernel,
    String os,
    String hostPath,
    String url,
    String image,
    String sha256) {}
