package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.node.store.StateFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code ledger.json}; docs/state.md describes it. */
final class LedgerFormat implements StateFile.Format<Ledger> {
  @Override
  public String fileName() {
    return "ledger.json";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Ledger empty() {
    return Ledger.EMPTY;
  }

  @Override
  public String ifLost() {
    return "The ledger is rebuilt from the kubelet's records and the pods' annotations.";
  }

  @Override
  public void encode(Ledger ledger, JsonObject into) {
    JsonArray grants = new JsonArray();
    ledger.grants().forEach(grant -> grants.add(encode(grant)));
    into.add("grants", grants);
  }

  private static JsonObject encode(Grant grant) {
    JsonObject json = new JsonObject();
    if (grant.owner().isPresent()) {
      json.addProperty("podUid", grant.owner().get().podUid());
      json.addProperty("container", grant.owner().get().container());
    }
    if (grant.pod().isPresent()) {
      json.addProperty("namespace", grant.pod().get().namespace());
      json.addProperty("pod", grant.pod().get().name());
    }
    JsonObject chips = new JsonObject();
    grant.pairs().forEach((token, chip) -> chips.addProperty(key(token), chip.value()));
    json.add("chips", chips);
    return json;
  }

  @Override
  public Ledger decode(JsonObject json) {
    List<Grant> grants = new ArrayList<>();
    for (JsonElement element : field(json, "grants").getAsJsonArray()) {
      grants.add(grant(element.getAsJsonObject()));
    }
    return new Ledger(grants);
  }

  private static Grant grant(JsonObject json) {
    Map<Token, PhysicalId> pairs = new HashMap<>();
    field(json, "chips")
        .getAsJsonObject()
        .asMap()
        .forEach((token, chip) -> pairs.put(token(token), new PhysicalId(chip.getAsInt())));
    return new Grant(
        json.has("podUid")
            ? Optional.of(new Owner(text(json, "podUid"), text(json, "container")))
            : Optional.empty(),
        json.has("pod")
            ? Optional.of(new PodName(text(json, "namespace"), text(json, "pod")))
            : Optional.empty(),
        pairs);
  }

  private static String key(Token token) {
    return switch (token.kind()) {
      case CHIP -> Integer.toString(token.number());
      case CORE -> "core-" + token.number();
      case REPLICA -> token.number() + "-replica-" + token.part();
      case VNPU -> token.number() + "-vnpu-" + token.part();
    };
  }

  private static Token token(String key) {
    String[] words = key.split("-", -1);
    if (words.length == 2 && words[0].equals("core")) {
      return Token.core(Integer.parseInt(words[1]));
    }
    PhysicalId chip = new PhysicalId(Integer.parseInt(words[0]));
    if (words.length == 3 && words[1].equals("replica")) {
      return Token.replica(chip, Integer.parseInt(words[2]));
    }
    if (words.length == 3 && words[1].equals("vnpu")) {
      return Token.vnpu(chip, new VnpuId(Integer.parseInt(words[2])));
    }
    return Token.of(Integer.parseInt(key));
  }

  private static String text(JsonObject json, String name) {
    return field(json, name).getAsString();
  }
}
