/** An extender for kube-scheduler, on the libraries' public API alone; see docs/extender.md. */
@NullMarked
package io.npukit.examples.extender;

import org.jspecify.annotations.NullMarked;
