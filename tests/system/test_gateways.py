"""Requests that reach a service through a gateway."""

CLINIC = """
--- owners-service/pom.xml
<project><artifactId>owners</artifactId></project>
--- owners-service/Pets.java
import org.springframework.web.bind.annotation.*;
class Pets { @GetMapping("/pets/{id}") void one() { } }
--- web/package.json
{}
--- web/pets.js
export const viaGateway = (id) => fetch(`/api/owner/pets/${id}`);
export const elsewhere = (id) => fetch(`/api/billing/pets/${id}`);
"""


def test_a_gateway_removes_only_the_name_of_the_service_that_has_the_route(linked):
    links = linked(CLINIC).index._graph.links
    assert [(link.caller, link.callee) for link in links] == [
        ("web/pets.js::viaGateway", "owners-service/Pets.java::Pets.one")
    ]


def test_a_client_that_shares_an_address_with_its_server_is_not_linked_to_itself(linked):
    portal = """
--- portal/pom.xml
<project><artifactId>portal</artifactId></project>
--- portal/Pages.java
import org.springframework.web.bind.annotation.*;
class Pages { @GetMapping("/apps/all") void apps() { } }
--- portal/AdminClient.java
import org.springframework.web.client.RestTemplate;
class AdminClient {
  RestTemplate rest;
  void apps() { rest.getForObject("/apps/all", String.class); }
  void keys() { rest.getForObject("/keys/all", String.class); }
}
--- admin/pom.xml
<project><artifactId>admin</artifactId></project>
--- admin/Admin.java
import org.springframework.web.bind.annotation.*;
class Admin { @GetMapping("/apps/all") void apps() { } @GetMapping("/keys/all") void keys() { } }
"""
    callees = {link.callee for link in linked(portal).index._graph.links}
    assert callees == {"admin/Admin.java::Admin.apps", "admin/Admin.java::Admin.keys"}
