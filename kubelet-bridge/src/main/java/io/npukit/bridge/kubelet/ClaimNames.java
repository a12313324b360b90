package io.npukit.bridge.kubelet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.kubelet.PreparedDevice;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What devices are called under Dynamic Resource Allocation. The API server and the kubelet store
 * these names, so they must never change.
 */
public final class ClaimNames {
  /** The name of the DRA driver, which is the vendor's too. */
  public static final String DRIVER = "npu.huawei.com";

  static final String CDI_KIND = "npukit.io/dra";

  /** The kubelet does not record admin access, but it does record the CDI name. */
  private static final String ADMIN_ACCESS = "-admin";

  private static final Pattern DEVICE =
      Pattern.compile("npu-(0|[1-9][0-9]{0,2})(?:-vnpu-([1-9][0-9]{2,3}))?");

  private ClaimNames() {}

  /** Returns {@code npu-<chip>} or {@code npu-<chip>-vnpu-<ID>}. */
  public static String device(Token token) {
    return "npu-" + token.number() + token.vnpu().map(id -> "-vnpu-" + id.value()).orElse("");
  }

  /** Accepts only what {@link #device} writes, so that no device goes by two names. */
  public static Optional<Token> token(String device) {
    Matcher parts = DEVICE.matcher(device);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Optional<PhysicalId> chip = DeviceNames.chip(Integer.parseInt(parts.group(1)));
    if (parts.group(2) == null) {
      return chip.map(Token::new);
    }
    int vnpu = Integer.parseInt(parts.group(2));
    return chip.filter(any -> VnpuId.isValid(vnpu)).map(id -> Token.vnpu(id, new VnpuId(vnpu)));
  }

  /** Returns what the kubelet is told of one device of a claim. */
  public static PreparedDevice answer(Claim.Use use) {
    return new PreparedDevice(
        use.requests(),
        use.pool(),
        device(use.token()),
        List.of(CDI_KIND + "=" + cdiDevice(use.token(), use.adminAccess())));
  }

  /** Reads an {@linkplain #answer answer} back. */
  static Optional<Claim.Use> use(PreparedDevice answer) {
    boolean adminAccess =
        answer.cdiDevices().contains(CDI_KIND + "=" + answer.device() + ADMIN_ACCESS);
    return token(answer.device())
        .map(token -> new Claim.Use(answer.pool(), token, answer.requests(), adminAccess));
  }

  static String cdiDevice(Token token, boolean adminAccess) {
    return device(token) + (adminAccess ? ADMIN_ACCESS : "");
  }
}
