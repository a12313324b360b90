package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The blocks of a PEM text. Blocks that nobody asks for, and text between blocks, are skipped. */
final class Pem {
  private static final int MAX_BLOCKS = 1000;
  private static final int MAX_BLOCK_LENGTH = 64 * 1024;
  private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");

  /** Not a record, whose {@code toString} would show the body. */
  static final class Block {
    final String type;
    final String body;

    private Block(String type, String body) {
      this.type = type;
      this.body = body;
    }
  }

  /** Starts a sentence about where the text came from. */
  final String subject;

  final List<Block> blocks = new ArrayList<>();

  Pem(String text, String subject) throws KubeConfigException {
    this.subject = subject;
    for (int start = text.indexOf("-----BEGIN"); start >= 0; ) {
      Matcher begin = BEGIN.matcher(text).region(start, text.length());
      int end =
          begin.lookingAt()
              ? text.indexOf("-----END " + begin.group(1) + "-----", begin.end())
              : -1;
      if (end < 0) {
        throw invalid(subject + " has a PEM block that is cut short. Copy it again, whole.");
      }
      if (blocks.size() == MAX_BLOCKS || end - start > MAX_BLOCK_LENGTH) {
        throw invalid(
            subject + " has over 1,000 PEM blocks, or one over 64 KiB. Keep only those needed.");
      }
      blocks.add(new Block(begin.group(1), text.substring(begin.end(), end)));
      start = text.indexOf("-----BEGIN", end);
    }
  }

  List<X509Certificate> certificates() throws KubeConfigException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Block block : blocks) {
      if (block.type.equals("CERTIFICATE")) {
        certificates.add(certificate(base64(block.body, subject)));
      }
    }
    if (certificates.isEmpty()) {
      throw invalid(subject + " holds no PEM block BEGIN CERTIFICATE. Give a certificate in PEM.");
    }
    return List.copyOf(certificates);
  }

  private X509Certificate certificate(byte[] der) throws KubeConfigException {
    // The JDK follows indefinite lengths by recursion, and DER has none.
    if (der.length < 2 || der[0] != 0x30 || der[1] == (byte) 0x80) {
      throw damagedCertificate();
    }
    try {
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(der));
    } catch (CertificateException | RuntimeException e) {
      throw damagedCertificate();
    }
  }

  private KubeConfigException damagedCertificate() {
    return invalid(subject + " holds a damaged certificate. Copy it again.");
  }

  /** Decodes base64 that may be wrapped and indented. */
  static byte[] base64(String text, String subject) throws KubeConfigException {
    try {
      return Base64.getDecoder()
          .decode(text.replace("\n", "").replace("\r", "").replace(" ", "").replace("\t", ""));
    } catch (IllegalArgumentException e) {
      throw invalid(subject + " has damaged base64. Copy it again, whole.");
    }
  }

  static String write(String type, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
  }
}
