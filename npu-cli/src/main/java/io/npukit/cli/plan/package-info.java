/** The command that shows what the operator would do about a change. */
@NullMarked
package io.npukit.cli.plan;

import org.jspecify.annotations.NullMarked;
