package com.example.shop

import android.view.Gravity
import android.widget.ArrayAdapter
import android.widget.ListView
import androidx.activity.addCallback
import androidx.core.view.isVisible
import androidx.drawerlayout.widget.DrawerLayout
import com.example.shop.extras.R

class OrdersActivity : ShopActivity() {
    private val drawer by lazy { findViewById<DrawerLayout>(R.id.orders_drawer) }
    private val layers = listOf(R.id.sort_scrim, R.id.sort_sheet, R.id.order_page, R.id.tip_overlay)

    override fun build() {
        setContentView(R.layout.activity_orders)
        fill(R.id.orders_list, R.layout.row_order, (1..200).map { "Order $it" }) {
            show(R.id.order_title, "Details of ${it.lowercase()}")
            showOnly(R.id.order_page)
        }
        fill(R.id.drawer_list, R.layout.row_drawer, (1..40).map { "Folder $it" }) { choose("Showing $it") }
        fill(R.id.sort_list, R.layout.row_sort, listOf("Newest", "Oldest", "Dearest")) { choose("Sorted by $it") }
        onClick(R.id.orders_menu) { drawer.openDrawer(Gravity.START) }
        onClick(R.id.orders_sort) { showOnly(R.id.sort_scrim, R.id.sort_sheet) }
        onClick(R.id.orders_tips) { showOnly(R.id.tip_overlay) }
        onClick(R.id.delivery_track) { choose("Tracking") }
        listOf(R.id.sort_scrim, R.id.order_close, R.id.tip_close).forEach { onClick(it) { showOnly() } }
        onBackPressedDispatcher.addCallback(this) {
            if (drawer.isOpen || layers.any { view(it).isVisible }) showOnly() else finish()
        }
    }

    private fun fill(list: Int, row: Int, names: List<String>, onChoice: (String) -> Unit) = with(findViewById<ListView>(list)) {
        adapter = ArrayAdapter(context, row, names)
        setOnItemClickListener { _, _, position, _ -> onChoice(names[position]) }
    }

    private fun choose(outcome: String) {
        show(R.id.orders_status, outcome)
        showOnly()
    }

    private fun showOnly(vararg ids: Int) {
        drawer.close()
        layers.forEach { view(it).isVisible = it in ids }
    }
}
