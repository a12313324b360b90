/** The {@code cert-importer} command, which seals a KubeConfig on the node. */
@NullMarked
package io.npukit.cli.importer;

import org.jspecify.annotations.NullMarked;
