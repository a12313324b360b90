package io.npukit.cli.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.command.accounts.Account;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandoverTest {
  @TempDir Path root;

  @Test
  void theVendorsKeyStoreIsNeverTakenFromAnotherUser() throws Exception {
    int uid = giveToAUser(new Node(root).write("etc/mindx-dl/kmc_primary_store/master.ks", "keys"));

    assertThat(Handover.check(root, Optional.empty(), new Account(uid, uid))).isEmpty();
    assertThatThrownBy(() -> Handover.check(root, Optional.empty(), new Account(uid + 1, uid)))
        .hasMessageContainingAll("master.ks", "uid " + uid, "uid " + (uid + 1));
  }

  @Test
  void aRootKeyOfAnotherUserGetsTheCommandThatMendsIt() throws Exception {
    Path key = new Node(root).write("root.key", "key");
    int uid = giveToAUser(key);

    assertThat(Handover.check(root, Optional.of(key), new Account(uid, uid))).isEmpty();
    assertThat(Handover.check(root, Optional.of(key), new Account(uid + 1, uid)).orElseThrow())
        .endsWith("chown " + (uid + 1) + " " + key);
  }

  /** Returns the file's owner, who is not root. */
  private static int giveToAUser(Path file) throws IOException {
    if (Files.getAttribute(file, "unix:uid").equals(0)) {
      Files.setAttribute(file, "unix:uid", 1001);
    }
    return (Integer) Files.getAttribute(file, "unix:uid");
  }
}
