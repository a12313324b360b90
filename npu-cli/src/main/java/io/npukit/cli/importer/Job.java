package io.npukit.cli.importer;

import static java.util.Objects.requireNonNull;

import io.npukit.command.accounts.Account;
import io.npukit.command.logging.LogSettings;
import io.npukit.command.logging.Logging;
import io.npukit.crypto.Vault;
import io.npukit.crypto.VaultException;
import io.npukit.crypto.kubeconfig.KubeConfig;
import io.npukit.crypto.kubeconfig.KubeConfigException;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out a request, and records it. */
final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);
  private static final String SERVICE_USER = "hwMindX";
  private static final Account VENDORS_NUMBERS = new Account(9000, 9000);
  private static final int LOG_DAYS = 700;
  private static final int LOG_BACKUPS = 30;

  private final Request request;
  private final Caller caller;
  private final InstantSource clock;

  Job(Request request, Caller caller, InstantSource clock) {
    this.request = request;
    this.caller = caller;
    this.clock = clock;
  }

  /** Returns whether it succeeded. A failure has been logged. */
  boolean run(InputStream in, PrintStream out) {
    Logging logging = null;
    try {
      if (!Files.isDirectory(request.hostRoot())) {
        throw new Failure("-hostRoot " + request.hostRoot() + " is not a directory. Check it.");
      }
      logging = startLog();
      request.warnings().forEach(warning -> LOG.warn("{}", warning));
      act(in, out);
      return true;
    } catch (Failure | VaultException | KubeConfigException e) {
      LOG.error("{}", e.getMessage());
      return false;
    } catch (RuntimeException e) {
      // Nobody has checked this message for secrets.
      LOG.error(
          "Unexpected {}. Check the result with -show, and report this: {}",
          e.getClass().getName(),
          Arrays.toString(e.getStackTrace()));
      return false;
    } finally {
      if (logging != null) {
        logging.close();
      }
    }
  }

  private @Nullable Logging startLog() throws Failure {
    if (request.logFile().isEmpty()) {
      return null;
    }
    Path file = request.logFile().get();
    if (isSame(file, input()) || isSame(file, request.rootKeyFile())) {
      throw new Failure("The log file " + file + " is also an input. Choose another -logFile.");
    }
    if (file.equals(ImporterFlags.LOG_FILE.defaultUnder(request.hostRoot()))) {
      createSharedLogFolders();
      Path folder = requireNonNull(file.getParent());
      if (Files.isSymbolicLink(folder)) {
        // The service's user may own the folder above it.
        throw new Failure(folder + " is a symbolic link. Remove it, or name a file with -logFile.");
      }
    }
    try {
      Logging logging = Logging.start(new LogSettings(file, 0, LOG_DAYS, LOG_BACKUPS));
      LOG.info("cert-importer was started by {}.", caller.describe());
      return logging;
    } catch (IOException e) {
      throw new Failure(String.valueOf(e.getMessage()));
    }
  }

  /** The plugin's user must pass through these to reach its own log. */
  private void createSharedLogFolders() throws Failure {
    for (String name : List.of("var", "var/log", "var/log/mindx-dl")) {
      Path folder = request.hostRoot().resolve(name);
      try {
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
          Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
      } catch (IOException e) {
        throw new Failure(
            "Cannot create %s: %s. Run as root, or name another file with -logFile."
                .formatted(folder, Failure.reason(e)));
      }
    }
  }

  private Optional<Path> input() {
    return request.action() instanceof Request.Import action ? action.file() : Optional.empty();
  }

  private static boolean isSame(Path file, Optional<Path> other) {
    try {
      return other.isPresent() && Files.isSameFile(file, other.get());
    } catch (IOException eitherIsAbsent) {
      return false;
    }
  }

  private void act(InputStream in, PrintStream out)
      throws Failure, VaultException, KubeConfigException {
    if (request.rootKeyFile().filter(key -> isSame(key, input())).isPresent()) {
      throw new Failure(
          "-rootKeyFile names the KubeConfig, which the import removes. Give the key its own file.");
    }
    Vault vault = vault();
    KubeConfigStore store = new KubeConfigStore(vault, request.hostRoot());
    for (Path file : vendorFiles(store)) {
      LOG.warn("{} is the vendor's. npukit cannot read it, and leaves it as it is.", file);
    }
    if (request.action() instanceof Request.Import action) {
      new Importer(action, store, clock).run(in);
    } else if (request.action() instanceof Request.Rotate keys) {
      if (keys.rootKey()) {
        vault.rotateRootKey();
      } else {
        vault.rotateMasterKey();
      }
    } else {
      Optional<KubeConfig> config = store.load();
      if (config.isEmpty()) {
        throw new Failure(
            "Nothing is stored in " + store.paths().get(0) + ". Import with -kubeConfig=FILE.");
      }
      out.print(Summary.of(config.get(), store.paths(), vault.describe(), clock.instant()));
    }
  }

  private List<Path> vendorFiles(KubeConfigStore store) {
    return Stream.concat(
            store.vendorFiles().stream(), Handover.vendorKeyStores(request.hostRoot()).stream())
        .toList();
  }

  private Vault vault() throws Failure {
    Vault.Builder vault = Vault.builder(request.hostRoot()).environment(caller.environment());
    try {
      request.rootKeyFile().ifPresent(vault::rootKeyFile);
      request.rootKeyCredential().ifPresent(vault::rootKeyCredential);
    } catch (IllegalArgumentException badName) {
      throw new Failure(badName.getMessage() + ". Rename the root key.");
    }
    boolean writes = !(request.action() instanceof Request.Show);
    if (caller.isRoot()) {
      // Even -show needs an owner, since it repairs a damaged copy.
      Account owner = owner();
      vault.owner(owner.uid(), owner.gid());
      if (writes) {
        Handover.check(request.hostRoot(), request.rootKeyFile(), owner)
            .ifPresent(warning -> LOG.warn("{}", warning));
        LOG.info("The files will belong to {}:{}.", owner.uid(), owner.gid());
      }
    } else if (writes) {
      LOG.warn(
          "Not running as root, so the files stay with uid {}. Run the plugin as that user.",
          caller.uid());
    }
    return vault.build();
  }

  private Account owner() throws Failure {
    Path passwordFile = request.hostRoot().resolve("etc/passwd");
    try {
      return Account.find(SERVICE_USER, passwordFile).orElse(VENDORS_NUMBERS);
    } catch (IOException e) {
      throw new Failure(
          "Cannot look for %s in %s: %s. Make that file readable."
              .formatted(SERVICE_USER, passwordFile, Failure.reason(e)));
    }
  }
}
