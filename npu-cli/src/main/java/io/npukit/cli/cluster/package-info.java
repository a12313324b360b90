/** {@code npukit status --cluster}: the faulty chips that the nodes have published. */
@NullMarked
package io.npukit.cli.cluster;

import org.jspecify.annotations.NullMarked;
