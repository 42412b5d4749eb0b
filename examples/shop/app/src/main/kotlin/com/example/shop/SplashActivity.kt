package com.example.shop

import android.content.Intent
import android.net.Uri
import android.util.Log

class SplashActivity : ShopActivity() {
    override fun build() {
        setContentView(R.layout.activity_splash)
        Log.i("ShopApp", "started")
        after(400) {
            startActivity(linkTarget() ?: intentFor<HomeActivity>().putExtras(intent))
            finish()
        }
    }

    private fun linkTarget(): Intent? {
        val link = intent.data ?: return null
        val parts = listOfNotNull(link.host.takeIf { link.scheme == "shop" }) + link.pathSegments
        val name = parts.lastOrNull()?.replace('-', ' ')?.replaceFirstChar { it.uppercase() }
        return when (parts.firstOrNull()) {
            "cart" -> intentFor<CartActivity>()
            "search" -> intentFor<SearchActivity>().putExtra("query", link.getQueryParameter("q"))
            "product" -> intentFor<DetailActivity>().putExtra("name", name)
            "draft" -> intentFor<DraftActivity>().withQueryOf(link)
            "pickup" -> intentFor<PickupActivity>().withQueryOf(link)
            "orders" -> intentFor<OrdersActivity>()
            else -> null
        }
    }

    private fun Intent.withQueryOf(link: Uri) = apply { link.queryParameterNames.forEach { putExtra(it, link.getQueryParameter(it)) } }
}
