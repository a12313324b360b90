package io.npukit.volcano;

import io.npukit.volcano.PodConfiguration.Device;
import io.npukit.volcano.RankTable.Rank;
import io.npukit.volcano.RankTable.Server;
import io.npukit.volcano.RankTable.Status;
import io.npukit.volcano.RankTable.SuperPod;
import io.npukit.volcano.RankTable.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The text of a {@link RankTable}, in which every number is a string. */
final class RankTableJson {
  private static final Source SOURCE =
      new Source(
          RankTable.KEY,
          8 * 1024 * 1024,
          "Have the job's controller write it again, as version 1.0 or 1.2.");

  private RankTableJson() {}

  static String write(RankTable table) {
    GoJson json =
        new GoJson()
            .text("status", table.status() == Status.COMPLETED ? "completed" : "initializing")
            .json("server_list", GoJson.array(table.servers(), RankTableJson::write))
            .text("server_count", Integer.toString(table.servers().size()))
            .text("version", table.version() == Version.V1_2 ? "1.2" : "1.0");
    if (table.version() == Version.V1_2) {
      json.json("super_pod_list", GoJson.array(table.superPods(), RankTableJson::write));
    }
    return json.toString();
  }

  private static String write(Server server) {
    GoJson json =
        new GoJson()
            .json("device", GoJson.array(server.ranks(), RankTableJson::write))
            .text("server_id", server.serverId());
    server.hostIp().ifPresent(address -> json.text("host_ip", address));
    server.containerIp().ifPresent(address -> json.text("container_ip", address));
    return json.toString();
  }

  private static String write(Rank rank) {
    return rank.device().fields().text("rank_id", Integer.toString(rank.id())).toString();
  }

  private static String write(SuperPod superPod) {
    String members =
        GoJson.array(superPod.serverIds(), id -> new GoJson().text("server_id", id).toString());
    return new GoJson().text("super_pod_id", superPod.id()).json("server_list", members).toString();
  }

  static RankTable read(String json) throws FormatException {
    JsonValue root = JsonValue.parse(SOURCE, json);
    Status status = status(root.field("status").text());
    Version version =
        status == Status.COMPLETED
            ? version(root.field("version").text())
            : version(root.optionalText("version").orElse("1.0"));
    List<Server> servers = new ArrayList<>();
    for (JsonValue server : root.items("server_list")) {
      servers.add(server(server));
    }
    if (status == Status.COMPLETED) {
      checkWhole(root.field("server_count").int32(), servers);
    }
    return new RankTable(
        version, status, servers, version == Version.V1_2 ? superPods(root) : List.of());
  }

  private static Status status(String text) throws FormatException {
    return switch (text) {
      case "initializing" -> Status.INITIALIZING;
      case "completed" -> Status.COMPLETED;
      default -> throw SOURCE.refuse("its status is " + Source.quote(text));
    };
  }

  private static Version version(String text) throws FormatException {
    return switch (text) {
      case "1.0" -> Version.V1_0;
      case "1.2" -> Version.V1_2;
      default -> throw SOURCE.refuse("its version is " + Source.quote(text));
    };
  }

  private static Server server(JsonValue json) throws FormatException {
    List<Rank> ranks = new ArrayList<>();
    for (JsonValue device : json.items("device")) {
      int id = (int) device.field("rank_id").number(0, Integer.MAX_VALUE);
      ranks.add(new Rank(id, Device.read(device)));
    }
    return new Server(
        json.field("server_id").text(),
        json.optionalText("host_ip"),
        json.optionalText("container_ip"),
        ranks);
  }

  private static List<SuperPod> superPods(JsonValue root) throws FormatException {
    List<SuperPod> superPods = new ArrayList<>();
    for (JsonValue superPod : root.items("super_pod_list")) {
      List<String> serverIds = new ArrayList<>();
      for (JsonValue server : superPod.items("server_list")) {
        serverIds.add(server.field("server_id").text());
      }
      superPods.add(new SuperPod(superPod.field("super_pod_id").text(), serverIds));
    }
    return superPods;
  }

  private static void checkWhole(int count, List<Server> servers) throws FormatException {
    if (count != servers.size()) {
      throw SOURCE.refuse("it counts %s servers and lists %s".formatted(count, servers.size()));
    }
    Set<Integer> seen = new HashSet<>();
    for (Server server : servers) {
      for (Rank rank : server.ranks()) {
        if (!seen.add(rank.id())) {
          throw SOURCE.refuse("it gives the rank %s twice".formatted(rank.id()));
        }
      }
    }
  }
}
