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
