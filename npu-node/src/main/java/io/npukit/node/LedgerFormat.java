package io.npukit.node;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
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
    if (!ledger.claims().isEmpty()) {
      JsonArray claims = new JsonArray();
      ledger.claims().forEach(claim -> claims.add(encode(claim)));
      into.add("claims", claims);
    }
  }

  private static JsonObject encode(Claim claim) {
    JsonObject json = new JsonObject();
    json.addProperty("namespace", claim.name().namespace());
    json.addProperty("name", claim.name().name());
    claim.uid().ifPresent(uid -> json.addProperty("uid", uid));
    JsonArray devices = new JsonArray();
    for (Claim.Use use : claim.uses()) {
      JsonObject device = new JsonObject();
      device.addProperty("pool", use.pool());
      device.addProperty("token", key(use.token()));
      JsonArray requests = new JsonArray();
      use.requests().forEach(requests::add);
      device.add("requests", requests);
      device.addProperty("adminAccess", use.adminAccess());
      devices.add(device);
    }
    json.add("devices", devices);
    return json;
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
    List<Claim> claims = new ArrayList<>();
    if (json.has("claims")) {
      json.getAsJsonArray("claims").forEach(claim -> claims.add(claim(claim.getAsJsonObject())));
    }
    return new Ledger(grants, claims);
  }

  private static Claim claim(JsonObject json) {
    List<Claim.Use> uses = new ArrayList<>();
    for (JsonElement element : field(json, "devices").getAsJsonArray()) {
      JsonObject device = element.getAsJsonObject();
      uses.add(
          new Claim.Use(
              text(device, "pool"),
              token(text(device, "token")),
              field(device, "requests").getAsJsonArray().asList().stream()
                  .map(JsonElement::getAsString)
                  .toList(),
              field(device, "adminAccess").getAsBoolean()));
    }
    return new Claim(
        new ClaimName(text(json, "namespace"), text(json, "name")),
        json.has("uid") ? Optional.of(text(json, "uid")) : Optional.empty(),
        uses);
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
