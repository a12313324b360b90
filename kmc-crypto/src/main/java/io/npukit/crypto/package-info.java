/**
 * Seals secrets under keys that are kept on the host. Start at {@link io.npukit.crypto.Vault}; the
 * files and their format are in docs/key-store.md.
 */
@NullMarked
package io.npukit.crypto;

import org.jspecify.annotations.NullMarked;
