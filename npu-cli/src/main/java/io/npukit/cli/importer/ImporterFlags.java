package io.npukit.cli.importer;

import static io.npukit.command.flags.Flag.bool;
import static io.npukit.command.flags.Flag.integer;
import static io.npukit.command.flags.Flag.string;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagHelp;
import java.util.List;
import java.util.stream.Stream;

/** The table of flags. */
final class ImporterFlags {
  static final Flag KUBE_CONFIG =
      string("kubeConfig", "FILE", "", "The KubeConfig to import; - is standard input");
  static final Flag COMPONENT =
      string("cpt", "NAME", "dp", "The component; only dp, the device plugin");
  static final Flag KEEP = bool("n", false, "Keep the plain file");
  // It has no range: as in the vendor's importer, any other number only earns a warning.
  static final Flag ALGORITHM =
      integer("encryptAlgorithm", 9, 0, 0, "9 is AES-256-GCM; any other number becomes 9");
  static final Flag UPDATE_MASTER_KEY = bool("updateMk", false, "Rotate the master key");
  static final Flag UPDATE_ROOT_KEY =
      bool("updateRk", false, "Rotate the root key and the master key");
  static final Flag LOG_FILE =
      string(
          "logFile",
          "FILE",
          "/var/log/mindx-dl/cert-importer/cert-importer.log",
          "The log file; the default lies under -hostRoot");
  static final Flag VERSION = bool("version", false, "Print the version and exit");

  static final Flag SHOW = bool("show", false, "Print what is stored, without any secret");
  static final Flag CONTEXT =
      string("context", "NAME", "", "The context to import instead of current-context");
  static final Flag ALLOW_INSECURE =
      bool("allowInsecure", false, "Accept a KubeConfig with insecure-skip-tls-verify");
  static final Flag ROOT_KEY_FILE =
      string("rootKeyFile", "FILE", "", "Take the root key from this file, such as one on tmpfs");
  static final Flag ROOT_KEY_CREDENTIAL =
      string("rootKeyCredential", "NAME", "", "Take the root key from this systemd credential");
  static final Flag HOST_ROOT = string("hostRoot", "DIR", "/", "Prefix for every host path");

  private static final List<Flag> WORKING =
      List.of(
          KUBE_CONFIG,
          COMPONENT,
          KEEP,
          ALGORITHM,
          UPDATE_MASTER_KEY,
          UPDATE_ROOT_KEY,
          LOG_FILE,
          VERSION,
          SHOW,
          CONTEXT,
          ALLOW_INSECURE,
          ROOT_KEY_FILE,
          ROOT_KEY_CREDENTIAL,
          HOST_ROOT);

  /** The usage names what the vendor's importer would take from the file. */
  static final List<Flag> UNSUPPORTED =
      List.of(
          string("certFile", "FILE", "", "an HTTPS certificate"),
          string("keyFile", "FILE", "", "an HTTPS key"),
          string("caFile", "FILE", "", "an HTTPS certificate authority"),
          string("crlFile", "FILE", "", "an HTTPS revocation list"));

  static final List<Flag> ALL = Stream.concat(WORKING.stream(), UNSUPPORTED.stream()).toList();

  private ImporterFlags() {}

  static String help() {
    StringBuilder text =
        new StringBuilder(
            """
            Usage: cert-importer -kubeConfig=FILE [flags]
                   cert-importer -updateMk | -updateRk | -show [flags]

            Seals a KubeConfig for the device plugin, and then removes the plain file.
            Write -flag=value. A Boolean flag alone means true.

            Flags:
            """);
    FlagHelp.describe(text, WORKING);
    text.append("\nThe vendor's flags for its exporter, which are refused:\n");
    FlagHelp.describe(text, UNSUPPORTED);
    return text.toString();
  }
}
