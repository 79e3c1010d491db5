import cartographer
from tests.support import write_repo


def test_yaml_declares_routes_and_gives_prefixes_to_attributes(tmp_path):
    fixture = r"""
        --- config/routes.yaml
        api:
            resource: {path: ../src/Controller/Api/, namespace: App\Controller\Api}
            prefix: /api/{version}
        pages: {resource: ../src/Controller/, type: attribute}
        shop: {resource: shop/routes.yaml, prefix: /shop/}
        vendor: {resource: "@OtherBundle/Resources/config/routing.yml", prefix: /other}
        --- config/shop/routes.yaml
        cart:
            path: {en: /cart, nl: /mand}
            controller: App\Controller\Pages::cart
            methods: GET|POST
        again: {resource: routes.yaml}
        outside: {path: /x, controller: Symfony\Bundle\RedirectController::redirect}
        --- src/Controller/Pages.php
        <?php
        use Symfony\Component\Routing\Attribute\Route;
        class Pages { #[Route('/')] function home() {} function cart() {} }
        --- src/Controller/Api/Users.php
        <?php
        use Symfony\Component\Routing\Attribute\Route;
        class Users { #[Route('/users', methods: ['GET'])] function all() {} }
    """
    routes = cartographer.index_repo(write_repo(tmp_path, fixture)).map().routes
    assert {f"{each.method} {each.path} {each.symbol}" for each in routes} == {
        " / Pages.home",
        "GET /api/{version}/users Users.all",
        "GET /shop/cart Pages.cart",
        "POST /shop/cart Pages.cart",
        "GET /shop/mand Pages.cart",
        "POST /shop/mand Pages.cart",
    }
