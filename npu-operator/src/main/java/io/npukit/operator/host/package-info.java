/** A node's files and programs, reached through one folder that nothing can leave. */
@NullMarked
package io.npukit.operator.host;

import org.jspecify.annotations.NullMarked;
