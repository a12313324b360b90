/** The commands that talk to this node's running plugin. */
@NullMarked
package io.npukit.cli.node;

import org.jspecify.annotations.NullMarked;
