/**
 * Who holds which chip. Everything here is an immutable value or a pure function.
 *
 * <p>The kubelet counts device IDs, which are {@linkplain io.npukit.node.ledger.Token tokens}: a
 * container that holds {@code Ascend910-7} may have been given chip 4. A {@linkplain
 * io.npukit.node.ledger.Grant grant} records what each token stands for.
 */
@NullMarked
package io.npukit.node.ledger;

import org.jspecify.annotations.NullMarked;
